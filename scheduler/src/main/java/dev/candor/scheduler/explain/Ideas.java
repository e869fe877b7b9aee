package dev.candor.scheduler.explain;

import dev.candor.model.node.Node;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.pass.Check;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.reservation.Outlook;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Looks at what is in a job's way for the changes that are worth trying. */
public final class Ideas {
  private static final int MOST_QUEUES = 6;
  private static final int MOST_NODES = 3;

  /** A job that could run as it is would not be the same job with much less. */
  private static final int SMALLEST_PART = 4;

  private static final long SECOND = 1_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long MEBIBYTE = 1 << 20;
  private static final long GIBIBYTE = 1 << 30;

  private final Cluster cluster;
  private final ActiveJob job;
  private final List<Idea> ideas = new ArrayList<>();

  private Ideas(Cluster cluster, ActiveJob job) {
    this.cluster = cluster;
    this.job = job;
  }

  /** The likeliest first. */
  public static List<Idea> of(Cluster cluster, ActiveJob job) {
    Ideas ideas = new Ideas(cluster, job);
    List<Long> held =
        cluster.withDependencies(job).stream()
            .filter(each -> each.heldBy() != null)
            .map(ActiveJob::id)
            .toList();
    if (!held.isEmpty()) {
      ideas.ideas.add(new Idea.Release(held));
    }
    Reasons.obstacle(job).ifPresent(ideas::against);
    return ideas.ideas;
  }

  private void against(Obstacle obstacle) {
    boolean changeable = job.running() == 0;
    if (changeable) {
      if (obstacle instanceof Obstacle.Reserved reserved) {
        shorten(reserved);
      }
      shrink(obstacle);
      if (obstacle.ask().needs().stream()
          .anyMatch(need -> !need.demand().key().selector().isEmpty())) {
        ideas.add(new Idea.AnyNode());
      }
    }
    restore(obstacle.ask());
    if (changeable) {
      cluster.queues().all().stream()
          .filter(
              queue ->
                  queue.isLeaf()
                      && !queue.equals(job.leaf())
                      && queue.isOpenTo(job.member().user()))
          .sorted(
              Comparator.comparingDouble(
                  queue ->
                      queue.account().standing(cluster.nodes().liveCapacity(), cluster.now())
                          / queue.weight()))
          .limit(MOST_QUEUES)
          .forEach(queue -> ideas.add(new Idea.Requeue(queue.path())));
    }
  }

  private void shorten(Obstacle.Reserved reserved) {
    Long moment = reserved.moment();
    if (moment != null) {
      long window = moment - cluster.now();
      // A firm moment comes nearer while the user types.
      long limit = reserved.firm() ? window - Math.min(MINUTE, window / 10) : Outlook.GUESS;
      long rounded = limit - limit % (limit >= 5 * MINUTE ? MINUTE : SECOND);
      if (rounded > 0) {
        ideas.add(new Idea.Shorten(Duration.ofMillis(rounded)));
      }
    }
  }

  private void shrink(Obstacle obstacle) {
    Reservations reservations = Pass.preview(cluster);
    boolean lasting = new Check(cluster.nodes()).lasting(job.member(), obstacle.ask()) != null;
    for (Need need : obstacle.ask().needs()) {
      List<KnownNode> nodes =
          cluster.nodes().all().stream()
              .filter(node -> node.isUp() && need.demand().matches(node))
              .toList();
      List<Room> available =
          nodes.stream().map(node -> reservations.available(node, job, obstacle.ask())).toList();
      String group =
          job.spec().groups().size() > 1 ? job.spec().groups().get(need.group()).name() : null;
      need.demand()
          .request()
          .resources()
          .forEach(
              (resource, asked) -> {
                // What can never start is helped even by a size that has to wait.
                long amount =
                    lasting
                        ? largest(
                            need,
                            resource,
                            nodes.stream().map(KnownNode::empty).toList(),
                            _ -> new Tally())
                        : largest(need, resource, available, Account::planned);
                if (amount > 0 && amount < asked && (lasting || amount * SMALLEST_PART >= asked)) {
                  ideas.add(new Idea.Shrink(group, resource, amount));
                }
              });
    }
  }

  /** The most of one resource, in round units, with which the need fits these rooms and uses. */
  private long largest(
      Need need, String resource, List<Room> rooms, Function<Account, Tally> uses) {
    long asked = need.demand().request().resources().get(resource);
    long unit =
        resource.equals(Resources.MEMORY)
            ? (asked >= 4 * GIBIBYTE ? GIBIBYTE : 16 * MEBIBYTE)
            : Quantities.scale(resource);
    long low = 0;
    for (long high = asked / unit; low < high; ) {
      long middle = (low + high + 1) / 2;
      Amounts request =
          cluster
              .slots()
              .amounts(
                  need.demand()
                      .request()
                      .resources()
                      .overriddenBy(Resources.of(Map.of(resource, middle * unit))));
      Tally total = new Tally();
      total.add(request, need.count());
      if (rooms.stream().mapToLong(room -> room.copies(request)).sum() >= need.count()
          && job.member().accounts().stream()
              .allMatch(account -> account.allows(uses.apply(account), total))) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low * unit;
  }

  private void restore(Ask ask) {
    BitSet suitable = new BitSet();
    ask.needs().forEach(need -> suitable.or(need.demand().suitable()));
    List<Node> out =
        cluster
            .nodes()
            .among(suitable)
            .filter(node -> !node.isUp())
            .map(KnownNode::node)
            .sorted(Comparator.comparing(node -> !node.connected()))
            .toList();
    out.stream().limit(MOST_NODES).forEach(node -> ideas.add(new Idea.Restore(List.of(node))));
    if (ask.tasks() > 1 && out.size() > 1) {
      ideas.add(new Idea.Restore(out.subList(0, Math.min(out.size(), ask.tasks()))));
    }
  }
}
