package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Access;
import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.View;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The server's means of reaching Kubernetes, which outlast any one mirror. */
public final class KubernetesClients implements AutoCloseable {
  /** Enough to keep an API server busy, and few enough for its fair queuing to let them all in. */
  private static final int CALLS_AT_ONCE = 64;

  public final Api api;
  public final View view;
  final RateLimitedWriter statusWrites = new RateLimitedWriter();
  final ThreadPoolExecutor calls =
      new ThreadPoolExecutor(
          CALLS_AT_ONCE,
          CALLS_AT_ONCE,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("candor-kubernetes-", 0).daemon().factory());

  /** Where the pods of submitted tasks are made. */
  final String taskNamespace;

  final Patience patience;

  public KubernetesClients(Access access, String taskNamespace, Patience patience) {
    this.api = new Api(access);
    this.view = new View(api);
    this.taskNamespace = taskNamespace;
    this.patience = patience;

    calls.allowCoreThreadTimeOut(true);
  }

  @Override
  public void close() {
    view.close();
    statusWrites.close();
    calls.shutdownNow();
    api.close();
  }
}
