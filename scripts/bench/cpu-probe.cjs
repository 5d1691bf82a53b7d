// Preloaded into every Node process of a measured command, to note the CPU time of all its threads. The system
// gives a parent only the time of children that it has waited for, and nobody waits for the model's process.
const { appendFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const INTERVAL_MS = 200;

function note() {
  const { user, system } = process.cpuUsage();
  appendFileSync(process.env.STEPLINT_CPU_LOG, `${process.pid} ${(user + system) / 1e6}\n`);
}

if (isMainThread) {
  // A process that is killed has no exit event.
  setInterval(note, INTERVAL_MS).unref();
  process.on('exit', note);
}
