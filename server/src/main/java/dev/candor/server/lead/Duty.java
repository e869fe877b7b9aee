package dev.candor.server.lead;

import dev.candor.store.StoreFailure;
import java.net.URI;

/** What a server does with a request at present. */
public sealed interface Duty {
  /** It leads, and its memory is current. */
  record Serve() implements Duty {}

  /** It is a standby. */
  record PassOn(URI leader) implements Duty {}

  /**
   * It knows of nobody who could answer.
   *
   * @param cause fit for anyone to read
   * @param detail the same with the database's own words, for those who have a token
   */
  record Refuse(String cause, String detail) implements Duty {
    Refuse(String cause) {
      this(cause, cause);
    }

    /** Because of this failure. */
    public static Refuse after(Throwable failure) {
      Refuse own =
          new Refuse("the server is recovering from an internal error, which its log describes");
      if (!(failure instanceof StoreFailure store)) {
        return own;
      }
      String words = String.valueOf(store.getMessage());
      return switch (store.kind()) {
        case FENCED -> new Refuse("another server has taken the lead");
        case AWAY -> new Refuse("the database is unavailable", words);
        case DISK_FULL -> new Refuse("the database's disk is full", words);
        case REFUSED -> new Refuse("the server may not use its database", words);
        case BUG -> own;
        case OTHER -> new Refuse("the store failed", "the store failed: " + words);
      };
    }
  }
}
