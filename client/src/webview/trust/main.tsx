import '../base.css';
import './trust.css';
import '@vscode-elements/elements/dist/vscode-button/index.js';
import { render } from 'preact';
import type { FromTrustPage, TrustView } from '../../../../server/src/protocol/trust';
import { connectHost } from '../host';
import { Page } from './page';

const host = connectHost<TrustView, FromTrustPage>();
host.listen((view) => render(<Page view={view} act={(type) => host.send({ type })} />, document.body));
host.send({ type: 'ready' });
