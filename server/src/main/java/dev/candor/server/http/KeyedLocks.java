package dev.candor.server.http;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Lets work under one key run one at a time, and work under different keys run together. */
public final class KeyedLocks<K> {
  private final Map<K, CompletableFuture<Boolean>> last = new ConcurrentHashMap<>();

  public void take(K key, Runnable work) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Boolean> before = last.put(key, done);
    try {
      if (before != null) {
        before.join();
      }
      work.run();
    } finally {
      last.remove(key, done);
      done.complete(true);
    }
  }
}
