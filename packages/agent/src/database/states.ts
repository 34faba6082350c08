// The SQLSTATEs that the agent acts on. Those of class KF are raised by the migrations' own functions.
export const LOCK_TIMEOUT = '55P03';
export const NO_PRIVILEGE = '42501';
export const READ_ONLY_STATES: string[] = [NO_PRIVILEGE, '25006'];
/** A deadlock, or a serialization failure where that is the server's default isolation. */
export const RETRYABLE_STATES: string[] = ['40P01', '40001'];
/** A schema, a table or a function. */
export const MISSING_OBJECT_STATES: string[] = ['3F000', '42P01', '42883'];

export const BAD_DUMP_ROW = 'KF002';
/** The write would replace something that its writer has not seen. */
export const OUTDATED = 'KF003';
export const AT_CAPACITY = 'KF004';
export const NOT_CURRENT_STORE = 'KF005';
