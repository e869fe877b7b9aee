package dev.candor.store;

import static java.util.Objects.requireNonNull;

import dev.candor.model.text.Words;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.sqlite.SQLiteException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.MismatchedInputException;

/** The database failed, or cannot be used. The message is a clause that anyone may be shown. */
public final class StoreFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What is wrong. The words may vary during one outage, while this stays the same. */
  public enum Kind {
    /** This server may write no more until it leads and has loaded again. */
    FENCED,
    AWAY,
    DISK_FULL,
    /** Trying again will not help until an operator acts. */
    REFUSED,
    /** Candor's own code failed, and the cause shows where. */
    BUG,
    OTHER
  }

  private final Kind kind;

  public StoreFailure(Kind kind, String message) {
    this(kind, message, null);
  }

  public StoreFailure(String message, Throwable cause) {
    this(Kind.OTHER, message, cause);
  }

  private StoreFailure(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public static StoreFailure fenced() {
    return new StoreFailure(Kind.FENCED, "this server no longer leads");
  }

  /** In the words of the innermost cause, since the outer ones quote statements and their data. */
  public static StoreFailure of(Throwable failure) {
    Kind kind = Kind.OTHER;
    Throwable innermost = failure;
    boolean fromDatabase = false;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StoreFailure known) {
        return known;
      }
      if (cause instanceof StreamReadException || cause instanceof MismatchedInputException) {
        return new StoreFailure(
            Kind.REFUSED, "one of its rows is damaged, so it needs restoring from a backup", cause);
      }
      if (cause instanceof GeneralSecurityException) {
        return new StoreFailure(
            Kind.REFUSED,
            "the database's certificate, or our own, will not do: " + Words.printable(words(cause)),
            cause);
      }
      if (kind == Kind.OTHER && cause instanceof SQLException sql) {
        kind = kindOf(sql);
      }
      fromDatabase |= cause instanceof SQLException || cause instanceof FlywayException;
      innermost = cause;
    }
    if (!fromDatabase) {
      return new StoreFailure(
          Kind.BUG, "a fault in Candor: " + Words.printable(innermost.toString()), innermost);
    }
    String summary =
        switch (kind) {
          case AWAY -> "the database is unavailable: ";
          case DISK_FULL -> "the database's disk is full: ";
          case REFUSED -> "the database refuses: ";
          case FENCED, BUG, OTHER -> "";
        };
    return new StoreFailure(kind, summary + Words.printable(words(innermost)), innermost);
  }

  private static String words(Throwable cause) {
    ServerErrorMessage said =
        cause instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    String words = said != null ? said.getMessage() : cause.getMessage();
    return words != null ? words : "the connection was closed";
  }

  private static Kind kindOf(SQLException failure) {
    if (failure instanceof SQLiteException sqlite) {
      return switch (sqlite.getResultCode()) {
        case SQLITE_FULL -> Kind.DISK_FULL;
        case SQLITE_NOTADB, SQLITE_CORRUPT, SQLITE_READONLY -> Kind.REFUSED;
        default -> Kind.OTHER;
      };
    }
    // The codes are in the appendix "PostgreSQL Error Codes" of its manual.
    return switch (String.valueOf(failure.getSQLState())) {
      case "53100" -> Kind.DISK_FULL;
      case "08004", "28000", "28P01", "3D000", "42501" -> Kind.REFUSED;
      case "25006", "25P03", "53300" -> Kind.AWAY;
      case String state when state.startsWith("08") || state.startsWith("57P") -> Kind.AWAY;
      default -> Kind.OTHER;
    };
  }
}
