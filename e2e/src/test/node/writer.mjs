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
