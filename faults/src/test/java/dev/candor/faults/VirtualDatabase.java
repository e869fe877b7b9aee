package dev.candor.faults;

import dev.candor.store.Loaded;
import dev.candor.store.SharedTables;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;

/** One database under several real stores: SQLite in memory, with a virtual clock and faults. */
final class VirtualDatabase implements AutoCloseable {
  /** What becomes of a transaction when it is told to commit. */
  enum Fate {
    CONFIRMED,
    KEPT_UNCONFIRMED,
    UNDONE
  }

  final Host host;
  private final World world;
  private final Network network;
  private final SharedTables tables;
  private Fate nextCommit = Fate.CONFIRMED;
  private long transactions;
  private int clients;

  VirtualDatabase(World world, Network network, byte[] emptyTables, Defect defect) {
    this.world = world;
    this.network = network;
    this.host = new Host(world, "database");
    this.tables = new SharedTables(emptyTables, host::wallMillis, defect != Defect.NO_EPOCH_CHECK);
  }

  Store connect(Host server) {
    return tables.storeOf(new Client(server, server.name + "." + ++clients));
  }

  /** One that no fault reaches. */
  Store reader() {
    return tables.reader();
  }

  /** What a server would load now. */
  Loaded peek() {
    return tables.peek();
  }

  long epoch() {
    return tables.epoch();
  }

  /** How many have taken effect. */
  long transactions() {
    return transactions;
  }

  void setNextCommit(Fate fate) {
    nextCommit = fate;
  }

  @Override
  public void close() {
    tables.close();
  }

  private final class Client implements SharedTables.Client {
    private final Host server;
    private final String name;

    Client(Host server, String name) {
      this.server = server;
      this.name = name;
    }

    @Override
    public String holder() {
      return name;
    }

    @Override
    public long steadyMillis() {
      return server.sinceBoot();
    }

    @Override
    public void reach() {
      if (network.isCut(server, host)) {
        throw new StoreFailure(StoreFailure.Kind.AWAY, "the database is unavailable");
      }
    }

    @Override
    public void finish(Runnable commit) {
      Fate fate = nextCommit;
      nextCommit = Fate.CONFIRMED;
      if (fate != Fate.UNDONE) {
        commit.run();
        transactions++;
      }
      if (fate != Fate.CONFIRMED) {
        world.note(server.name, "FAULT: a commit is %s", fate);
        throw new StoreFailure(StoreFailure.Kind.AWAY, "no answer to the commit");
      }
    }
  }
}
