// writer.mjs LIBRARY LANES PAUSE_MILLIS MASTER_NAME PASSWORD SENTINEL...
// Adds 1, 2, 3... to the set named LIBRARY, and prints each number, with its reply or error.
// When standard input closes, it exits as soon as every write has ended.
import { setTimeout as sleep } from 'node:timers/promises';

const [library, lanes, pauseMillis, name, password, ...addresses] = process.argv.slice(2);
const sentinels = addresses.map((address) => address.split(':')).map(([host, port]) => ({ host, port: Number(port) }));

const libraries = {
  async ioredis() {
    const { Redis } = await import('ioredis');
    const redis = new Redis({ name, sentinels, password, sentinelPassword: password });
    redis.on('error', console.error);
    return (member) => redis.sadd(library, member);
  },
  async 'node-redis'() {
    const { createSentinel } = await import('redis');
    const redis = createSentinel({
      name,
      sentinelRootNodes: sentinels,
      nodeClientOptions: { password },
      sentinelClientOptions: { password },
    });
    redis.on('error', console.error);
    await redis.connect();
    return (member) => redis.sAdd(library, member);
  },
  // It queues a job for each number. A worker adds that to the set, and a listener to LIBRARY:completed.
  async bullmq() {
    const { Queue, QueueEvents, Worker } = await import('bullmq');
    const { Redis } = await import('ioredis');
    const connection = { name, sentinels, password, sentinelPassword: password };
    const redis = new Redis({ ...connection, maxRetriesPerRequest: null });
    const queue = new Queue('jobs', { connection, streams: { events: { maxLen: 1_000_000 } } });
    const work = async ({ data, attemptsMade }) => {
      if (data.failsOnce && attemptsMade === 0) throw new Error('the first attempt fails');
      await redis.sadd(library, data.member);
    };
    // By default it takes up to a minute to notice a job whose delivery to the worker was cut off.
    const stalls = { lockDuration: 2000, stalledInterval: 500, maxStalledCount: 1000 };
    const worker = new Worker('jobs', work, { connection, concurrency: 8, ...stalls });
    const events = new QueueEvents('jobs', { connection, lastEventId: '0-0' });
    events.on('completed', ({ jobId }) => redis.sadd(`${library}:completed`, jobId.replace('job-', '')));
    [redis, queue, worker, events].forEach((part) => part.on('error', console.error));
    return async (member) => {
      const kind = [{}, { delay: 200 }, { priority: 1 }][member % 3];
      await queue.add('job', { member, failsOnce: member % 5 === 0 }, { jobId: `job-${member}`, attempts: 100, ...kind });
      return 1;
    };
  },
};

const add = await libraries[library]();
let last = 0;
let stopping = false;
process.stdin.on('end', () => (stopping = true)).resume();

async function lane() {
  while (!stopping) {
    const member = String(++last);
    const outcome = await add(member).catch((error) => error);
    console.log(`${member} ${outcome}`.replaceAll('\n', ' '));
    await sleep(Number(pauseMillis));
  }
}

await Promise.all(Array.from({ length: Number(lanes) }, lane));
process.stdout.end(() => process.exit());
