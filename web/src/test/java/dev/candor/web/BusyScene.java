package dev.candor.web;

import static dev.candor.web.Cluster.await;

import dev.candor.client.JobFilter;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.TasksView;
import dev.candor.model.node.NodeState;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.WindowRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Fills a cluster at random, with nested queues, many users and five resources, and leaves it at
 * rest.
 */
final class BusyScene {
  static final List<String> RESOURCES = List.of("cpu", "memory", "gpu", "fpga", "licence");
  private static final List<String> LEAVES =
      List.of("default", "bio.genomics", "bio.imaging.cryo", "bio.imaging.light", "physics");
  private static final String QUEUES =
      """
      blame_nodes: false, queues: {default: {}, physics: {weight: 2, max: {gpu: 12}, budget: {hours: {cpu: 90000}, per: month}},
        urgent: {guarantee: {cpu: 24}},
        bio: {guarantee: {cpu: 16, licence: 1}, queues: {genomics: {}, imaging: {guarantee: {gpu: 2}, queues: {cryo: {}, light: {}}}}}}""";
  private static final String AT_REST = "preemption: {rules: []}, " + QUEUES;
  private static final List<String> NAMES =
      List.of("align", "train-resnet", "fold", "sweep", "simulate", "denoise");

  private final Scene scene;
  private final Random random;

  private BusyScene(Scene scene, long seed) {
    this.scene = scene;
    this.random = new Random(seed);
  }

  static void fill(Scene scene, long seed) {
    new BusyScene(scene, seed).fill();
  }

  private void fill() {
    scene.configure(AT_REST);
    List<FakeNode> nodes =
        IntStream.range(0, 12)
            .mapToObj(
                node ->
                    scene.join(
                        "n" + node,
                        "cpu=%d,memory=%dGi,gpu=%d,fpga=%d,licence=%d"
                            .formatted(
                                8 << random.nextInt(2),
                                64 << random.nextInt(2),
                                node % 2 * 4,
                                node % 3,
                                node % 4)))
            .toList();
    scene.submit(
        "user0",
        "name: ring, gang: true, count: 6, resources: {cpu: 4}, time_limit: 6h, queue: physics");
    List<String> jobs = IntStream.range(0, 44).mapToObj(_ -> submit()).toList();
    for (String job : jobs) {
      scene.attempts(job).stream()
          .filter(attempt -> attempt.endedAt() == null && random.nextInt(3) == 0)
          .forEach(
              attempt ->
                  scene.end(
                      job,
                      attempt.task(),
                      Scene.exit(random.nextInt(3))
                          .withUsage(new Usage(0.0, 1L << random.nextInt(24, 30), null, null))));
    }
    jobs.stream()
        .filter(job -> scene.job(job).tasks().total() == 12 && random.nextBoolean())
        .forEach(job -> scene.admin.cancel(job, TaskList.parse("1-2,11")));
    scene.configure("preemption: {after: 1s}, " + QUEUES);
    String urgent =
        scene.submit(
            "boss", "name: deadline, queue: urgent, count: 3, resources: {cpu: 8}, time_limit: 1h");
    scene.running(urgent, 2);
    scene.configure(AT_REST);
    scene.admin.drain("n3", Duration.ofHours(2), "new fans");
    scene
        .admin
        .windows()
        .add(
            new WindowRequest(
                List.of("n5", "n6"),
                Instant.now().plus(Duration.ofHours(30)),
                Duration.ofHours(8),
                List.of(),
                "firmware"));
    scene.submit("user1", "name: later, hold: true");
    scene.submit("user2", "name: huge, resources: {gpu: 64}");
    nodes.get(7).shutDown();
    scene.awaitNodes(NodeState.DOWN, 1);
    await(
        "the stops",
        () ->
            scene.admin.jobs(JobFilter.ALL).all().value().items().stream()
                .allMatch(
                    job ->
                        scene
                            .get("/v1/jobs/" + job.id() + "/tasks", TasksView.class)
                            .stopping()
                            .isEmpty()));
  }

  private String submit() {
    return scene.submit(
        "user" + random.nextInt(24),
        "name: %s, queue: %s, count: %d, retries: %d, retry_delay: 1h, time_limit: %dh, resources: {cpu: %s, memory: %dGi, gpu: %s, fpga: %d, licence: %d}"
            .formatted(
                any(NAMES),
                any(LEAVES),
                any(List.of(1, 1, 1, 4, 12)),
                random.nextInt(4) / 3,
                random.nextInt(2, 24),
                any(List.of("0.5", "1", "2", "4")),
                random.nextInt(1, 9),
                any(List.of("0", "0", "0", "0.5", "1", "2")),
                random.nextInt(6) / 5,
                random.nextInt(4) / 3));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
