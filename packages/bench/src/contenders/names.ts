export const GET = 'keyfall get';
export const VIEW_GET = 'keyfall view.get';
export const BARE_KEY = 'bare key';
export const BARE_KEY_AND_VALUES = 'bare key and 4 values';
export const SMALL = 'small';
export const LARGE = 'large';
