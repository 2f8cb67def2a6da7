import type { CaPublisher } from '../../certificates/publisher.js';
import type { ApiClient } from '../../cluster/client.js';
import {
  startServer,
  type CertificatePlace,
  type RunningServer,
  type ServerOptions,
  certificateSource,
} from '../../server/serve.js';
import type { Logger } from '../../telemetry/logger.js';
import { Home } from '../access/home.js';
import { Collector, settleHome, type CollectorOptions } from '../collect/collector.js';
import type { Progress } from '../collect/object-follower.js';
import { ClientAuthorities } from './client-authorities.js';
import { IndexMetrics } from './metrics.js';
import { searchRoutes } from './routes.js';

export interface IndexServerOptions
  extends
    Omit<ServerOptions, 'certificates'>,
    Pick<CollectorOptions, 'words' | 'store' | 'retainMs' | 'contexts' | 'connect'> {
  certificates: CertificatePlace;
  home: string;
  mayChangeHome: boolean;
  /** The home cluster, with no impersonation. */
  homeClient: ApiClient;
  isImpersonating: boolean;
}

const SERVICE_NAME = 'kube-usher-index';

/** Callers are given the CA by hand, from the Secret. */
const NO_PUBLISHER: CaPublisher = {
  description: 'nothing',
  watched: [],
  read: () => Promise.resolve({ authorities: [], replace: () => Promise.resolve([]) }),
};

/** Collects, and answers queries. It resolves once it listens, and has stored all that it knows when it ends. */
export async function startIndexServer(options: IndexServerOptions): Promise<RunningServer> {
  const { store, home: homeName, homeClient, connect } = options;
  await settleHome(store, homeName, options.mayChangeHome);
  const stop = new AbortController();
  let log: Logger | undefined;
  const collector = await Collector.open({
    ...options,
    mode: 'serve',
    signal: stop.signal,
    onProgress: (progress) => log && logProgress(log, progress),
    warn: (cluster, problem) =>
      log?.warn({ cluster: cluster || undefined, problem }, 'collection is hindered'),
  });
  const home = new Home(
    homeName,
    options.isImpersonating ? [homeClient, connect(homeName)] : [homeClient],
    () => collector.verify(homeName),
    stop.signal,
  );

  const certificates = certificateSource(
    options.certificates,
    options.host,
    SERVICE_NAME,
    () => NO_PUBLISHER,
  );
  const { ended } = await startServer(
    { ...options, certificates, asksForCertificates: true },
    (surroundings) => {
      const { logger, registry } = surroundings;
      log = logger;
      // With a client CA of its own, a certificate only lets a caller connect: that CA is not the home cluster.
      const clients = options.clientCa === undefined ? new ClientAuthorities(home, surroundings) : undefined;
      void clients?.follow();
      const metrics = new IndexMetrics(registry, collector);
      return {
        name: 'search',
        routes: searchRoutes({
          store,
          collector,
          home,
          trustsCertificate: clients && ((socket) => surroundings.clientCertificates.isVerified(socket)),
          logger,
          metrics,
        }),
        whyUnready: () =>
          collector.hasTried && clients?.hasTried !== false ? undefined : 'the first pass has not ended',
        facts: { clusters: options.contexts.length, home: homeName },
      };
    },
  ).catch((error: unknown) => {
    stop.abort();
    throw error;
  });
  const collecting = collector.run();
  // However the server ends, the store stays open until the collector has finished with it.
  const serving = ended.finally(() => {
    stop.abort();
    return collecting;
  });
  return { ended: Promise.all([serving, collecting]).then(() => undefined) };
}

function logProgress(logger: Logger, progress: Progress): void {
  const { cluster, resource } = progress;
  if (progress.state === 'current') logger.info({ cluster, resource, objects: progress.objects }, 'current');
  else if (progress.state !== 'listing')
    logger.warn(
      { cluster, resource, problem: progress.message },
      progress.state === 'failed' ? 'stale' : 'not served',
    );
}
