import { defineConfig } from 'tsdown';

export default defineConfig({ workspace: 'packages/*', platform: 'node', fixedExtension: false });
