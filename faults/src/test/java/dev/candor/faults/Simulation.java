package dev.candor.faults;

import dev.candor.agent.disk.DataFolder;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** One cluster's life: a storm of faults over some work, and then calm until the work is done. */
final class Simulation {
  private static final long STORM_MILLIS = 30_000;
  private static final long RECOVERY_MILLIS = 900_000;

  private final World world;
  private final DataFolder agentFolder;
  private final Defect defect;

  Simulation(long seed, DataFolder agentFolder, Defect defect) {
    this.world = new World(seed);
    this.agentFolder = agentFolder;
    this.defect = defect;
  }

  /** Throws the first {@link Violation}. */
  void run(byte[] emptyTables) {
    Network network = new Network(world);
    try (VirtualDatabase database = new VirtualDatabase(world, network, emptyTables, defect)) {
      Audit audit = new Audit(world, database);
      Stage stage =
          new Stage(
              world,
              network,
              database,
              audit,
              new Traps(world),
              new LinkedHashMap<>(),
              agentFolder,
              defect);
      for (int number = world.pick(List.of(1, 2, 2, 3, 3)); number > 0; number--) {
        String name = "server" + number;
        stage.servers().putFirst(URI.create("http://" + name), new VirtualServer(stage, name));
      }
      List<VirtualAgent> agents =
          IntStream.rangeClosed(1, world.dice.nextInt(2, 4))
              .mapToObj(number -> new VirtualAgent(stage, "node" + number))
              .toList();
      Users users = new Users(stage);
      users.plan(STORM_MILLIS * 2 / 3);
      new Storm(stage, agents).plan(STORM_MILLIS);
      boolean finished =
          world.runUntil(
              STORM_MILLIS + RECOVERY_MILLIS,
              () ->
                  users.areSatisfied()
                      && audit.liveJobs().isEmpty()
                      && agents.stream().allMatch(VirtualAgent::isAtRest));
      Violation.unless(
          finished,
          Violation.Promise.ALL_WORK_FINISHES,
          "a quarter of an hour after the last fault, these jobs are live: %s",
          audit.liveJobs());
      audit.checkHistory();
    }
  }

  String trace() {
    return world.trace();
  }
}
