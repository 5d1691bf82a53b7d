import type { FromPanel, ToPanel } from '../../../../server/src/protocol/panel';
import { connectHost } from '../host';

export const { send, listen } = connectHost<ToPanel, FromPanel>();
