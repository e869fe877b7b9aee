package dev.candor.scheduler;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One node's room, added up from the tables. It shares no arithmetic with the scheduler. */
final class NaiveRoom {
  /** One task, and the nodes that it may use. */
  record Task(Resources request, boolean wholeNode, boolean apart, Predicate<Node> matches) {}

  final Node node;
  private final Map<String, Long> free = new HashMap<>();
  private final long[] devices;
  private int tasks;
  private boolean hasMember;

  NaiveRoom(Node node, Stream<Attempt> attempts) {
    this.node = node;
    node.spec().resources().forEach(free::put);
    devices = new long[(int) (node.spec().resources().get("gpu") / 1_000)];
    Arrays.fill(devices, 1_000);
    attempts.forEach(attempt -> hold(attempt.resources(), attempt.devices(), 1));
  }

  long free(String resource) {
    return Math.max(0, free.getOrDefault(resource, 0L));
  }

  private void hold(Resources amounts, List<Integer> used, int sign) {
    amounts.forEach((name, amount) -> free.merge(name, -sign * amount, Long::sum));
    used.stream()
        .filter(device -> device < devices.length)
        .forEach(device -> devices[device] -= sign * Math.min(1_000, amounts.get("gpu")));
    tasks += sign;
  }

  Resources charge(Task task) {
    return task.wholeNode() ? node.spec().resources() : task.request();
  }

  /** Each choice of devices with which the task fits here. */
  private List<List<Integer>> ways(Task task) {
    Resources request = task.request();
    if (!task.matches().test(node)
        || (task.wholeNode() && tasks > 0)
        || (task.apart() && hasMember)
        || request.names().stream().anyMatch(name -> free(name) < request.get(name))) {
      return List.of();
    }
    long gpu = charge(task).get("gpu");
    List<Integer> able =
        IntStream.range(0, devices.length)
            .filter(at -> devices[at] >= Math.min(gpu, 1_000))
            .boxed()
            .toList();
    if (gpu % 1_000 != 0) {
      return able.stream().map(List::of).toList();
    }
    return able.size() < gpu / 1_000 ? List.of() : List.of(able.subList(0, (int) (gpu / 1_000)));
  }

  /** Whether all the tasks fit at once, by trying every way. */
  static boolean fit(List<Task> tasks, List<NaiveRoom> rooms) {
    return tasks.stream()
            .distinct()
            .allMatch(task -> rooms.stream().anyMatch(room -> !room.ways(task).isEmpty()))
        && fit(tasks, rooms, 0);
  }

  private static boolean fit(List<Task> tasks, List<NaiveRoom> rooms, int from) {
    if (tasks.isEmpty()) {
      return true;
    }
    Task task = tasks.getFirst();
    List<Task> rest = tasks.subList(1, tasks.size());
    for (int at = from; at < rooms.size(); at++) {
      NaiveRoom room = rooms.get(at);
      for (List<Integer> used : room.ways(task)) {
        room.hold(room.charge(task), used, 1);
        room.hasMember = true;
        // The order among equal tasks is of no account.
        boolean fits = fit(rest, rooms, rest.contains(task) ? at : 0);
        room.hold(room.charge(task), used, -1);
        room.hasMember = false;
        // Nor can another place for one of them make room for more of them.
        if (fits || rest.stream().allMatch(task::equals)) {
          return fits;
        }
      }
    }
    return false;
  }
}
