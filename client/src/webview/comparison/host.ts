import type { FromComparison, ToComparison } from '../../../../server/src/protocol/run-pages';
import { connectHost } from '../host';

export const { send, listen } = connectHost<ToComparison, FromComparison>();
