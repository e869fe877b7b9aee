package dev.candor.store.database;

import dev.candor.store.Leader;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.sql.Session;
import dev.candor.store.sql.Sessions;
import java.sql.SQLException;
import java.util.Optional;

/** All that differs between the two kinds of database. {@link Store} describes the lease. */
public interface Database extends AutoCloseable {
  Sessions.Source writer();

  Sessions.Source reader();

  Leader lead(String address);

  Optional<Leader> leader();

  void resign();

  /** What stands in the lease while this server may write. */
  String holder();

  /** Clears the way for a new writer, and brings the tables up to date. */
  void prepareToLoad();

  /** Notices a restore that went round our own code. It comes first in a load's transaction. */
  default void noticeRestore(Session session) {}

  /**
   * Clears what was deleted out of the files, as far as it can. False if it must be tried again.
   */
  boolean wipeDeleted(Session session) throws SQLException;

  /** The deeper reason why a write failed, if there is one. */
  StoreFailure explain(StoreFailure failure);

  @Override
  void close();
}
