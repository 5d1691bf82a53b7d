import type { FromExplorer, ToExplorer } from '../../../../server/src/protocol/run-pages';
import { connectHost } from '../host';

export const { send, listen } = connectHost<ToExplorer, FromExplorer>();
