import assert from 'node:assert/strict';
import { unloadable } from '../../server/src/models/onnx/session';

describe('an onnxruntime that does not load', () => {
  it('says what the system needs, and keeps any other error as it is', () => {
    const error = Object.assign(new Error('The specified module could not be found.'), {
      code: 'ERR_DLOPEN_FAILED',
    });
    assert.match(String(unloadable(error, 'win32')), /Visual C\+\+ redistributable\. The specified module/);
    assert.match(String(unloadable(error, 'darwin')), /macOS 13\.4/);
    const missing = new Error('Cannot find module');
    assert.deepEqual([unloadable(error, 'linux'), unloadable(missing, 'win32')], [error, missing]);
  });
});
