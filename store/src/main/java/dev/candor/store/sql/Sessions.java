package dev.candor.store.sql;

import dev.candor.store.StoreFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A few connections, each made when it is needed and dropped at its first failure. Unlike a general
 * pool it never retries behind the caller's back, so an outage shows at once and with its cause.
 */
public final class Sessions implements AutoCloseable {
  /** Makes a connection. */
  public interface Source {
    Connection connect() throws SQLException;
  }

  /** What is done with one. */
  public interface Work<T> {
    T apply(Session session) throws SQLException;
  }

  private static final int LONGEST_WAIT_SECONDS = 10;

  private final Source source;
  private final Semaphore turns;
  private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  public Sessions(Source source, int most) {
    this.source = source;
    this.turns = new Semaphore(most, true);
  }

  public <T> T inTransaction(Work<T> work) {
    return use(
        session -> {
          session.connection().setAutoCommit(false);
          T result = work.apply(session);
          session.connection().setAutoCommit(true); // This commits.
          return result;
        });
  }

  public <T> T use(Work<T> work) {
    awaitTurn();
    Session taken = null;
    try {
      taken = take();
      T result = work.apply(taken);
      taken.markUsed();
      idle.push(taken);
      taken = null;
      return result;
    } catch (SQLException | RuntimeException failure) {
      throw StoreFailure.of(failure);
    } finally {
      if (taken != null) {
        taken.close();
      }
      if (taken != null || closed) {
        disconnect(); // The others may be broken too.
      }
      turns.release();
    }
  }

  /** Drops those that are not in use. */
  public void disconnect() {
    for (Session session = idle.poll(); session != null; session = idle.poll()) {
      session.close();
    }
  }

  @Override
  public void close() {
    closed = true;
    disconnect();
  }

  private void awaitTurn() {
    try {
      if (!turns.tryAcquire(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw new StoreFailure(StoreFailure.Kind.AWAY, "the database does not answer in time");
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new StoreFailure("the call was interrupted", interrupt);
    }
  }

  private Session take() throws SQLException {
    if (closed) {
      throw new StoreFailure(StoreFailure.Kind.OTHER, "the store is closed");
    }
    Session session = idle.poll();
    if (session != null) {
      if (session.works()) {
        return session;
      }
      session.close();
      disconnect();
    }
    return new Session(source.connect());
  }
}
