import { dataFileTests } from './data-files';
import { judgeTests } from './judge';
import { labelTests } from './labels';
import { quietTests } from './quiet';
import { Workbench } from './support/workbench';
import { traceDocumentTests } from './trace-documents';

// Starting the editor takes most of the time, so all the tests share one.
describe('the packaged extension in VS Code', () => {
  const workbench = new Workbench();
  before(() => workbench.start());
  afterEach(async function () {
    const { state, title } = this.currentTest!;
    if (state === 'failed') await workbench.screenshot(`out/failed/${title.replace(/\W+/g, '-')}.png`);
    await workbench.reset();
  });
  after(() => workbench.stop());

  // These come first, while nothing has started the server.
  quietTests(workbench);
  traceDocumentTests(workbench);
  dataFileTests(workbench);
  labelTests(workbench);
  judgeTests(workbench);
});
