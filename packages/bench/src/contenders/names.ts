export const GET = 'keyfall get';
export const VIEW_GET = 'keyfall view.get';
export const BARE_KEY = 'bare key';
