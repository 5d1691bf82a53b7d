import type { FromRanking, ToRanking } from '../../../../server/src/protocol/run-pages';
import { connectHost } from '../host';

export const { send, listen } = connectHost<ToRanking, FromRanking>();
