import type { FromCreditPage, ToCreditPage } from '../../../../server/src/protocol/credit-page';
import { connectHost } from '../host';

export const { send, listen } = connectHost<ToCreditPage, FromCreditPage>();
