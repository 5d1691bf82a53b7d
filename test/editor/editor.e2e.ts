import { agentTests } from './agents';
import { answerTests } from './answers';
import { creditTests } from './credit';
import { dataFileTests } from './data-files';
import { judgeTests, startEditorOllama } from './judge';
import { labelTests } from './labels';
import { newcomerTests } from './newcomer';
import { takePictures } from './pictures';
import { promptTests } from './prompts';
import { quietTests } from './quiet';
import { reloadTests } from './reload';
import { runTests } from './runs';
import { scorerTests, startEditorHub } from './scorers';
import { Workbench } from './support/workbench';
import { traceDocumentTests } from './trace-documents';

// Starting the editor takes most of the time, so the tests share one.
describe('the packaged extension in VS Code', () => {
  const workbench = new Workbench();
  let servers: { close(): Promise<void> }[] = [];
  before(async () => {
    servers = await Promise.all([startEditorHub(), startEditorOllama()]);
    await workbench.start();
  });
  afterEach(async function () {
    const { state, title } = this.currentTest!;
    if (state === 'failed') await workbench.screenshot(`out/failed/${title.replace(/\W+/g, '-')}.png`);
    await workbench.reset();
  });
  after(() => Promise.all([workbench.stop(), ...servers.map((server) => server.close())]));

  describe('in a workspace that is not trusted', () => {
    // These come first, while nothing has started the server.
    quietTests(workbench);
    newcomerTests(workbench);
  });

  describe('once it is trusted', () => {
    before(() => workbench.trust());

    if (process.env.STEPLINT_SCREENSHOTS) takePictures(workbench);
    traceDocumentTests(workbench);
    dataFileTests(workbench);
    runTests(workbench);
    agentTests(workbench);
    answerTests(workbench);
    judgeTests(workbench);
    scorerTests(workbench);
    promptTests(workbench);
    creditTests(workbench);
    // These come last, since a reload leaves the old window's processes behind for a while.
    labelTests(workbench);
    reloadTests(workbench);
  });
});
