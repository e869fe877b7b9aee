package dev.candor.store;

import java.sql.SQLException;
import java.util.Optional;

/** All that differs between the two kinds of database. {@link Store} describes the lease. */
interface Database extends AutoCloseable {
  Links.Source writer();

  Links.Source reader();

  Leader lead(String address);

  Optional<Leader> leader();

  void resign();

  /** What stands in the lease while this server may write. */
  String holder();

  /** Clears the way for a new writer, and brings the tables up to date. */
  void prepareToLoad();

  /** Notices a restore that went round our own code. It comes first in a load's transaction. */
  default void noticeRestore(Link link) {}

  /**
   * Clears what was deleted out of the files, as far as it can. False if it must be tried again.
   */
  boolean wipeDeleted(Link link) throws SQLException;

  /** The deeper reason why a write failed, if there is one. */
  StoreFailure explain(StoreFailure failure);

  @Override
  void close();
}
