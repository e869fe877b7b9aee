package dev.candor.scheduler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.node.Node;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Slots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 37, 64})
  void itGivesTheOrderOfASortHoweverFarBehindItIs(int size) {
    Random random = new Random(size);
    Slots slots = new Slots();
    Nodes nodes = new Nodes(slots);
    for (int i = 0; i < size; i++) {
      NodeSpec spec =
          new NodeSpec("n" + i, Resources.parse("cpu=4"), new TreeMap<>(), "n", NodeAbilities.ALL);
      nodes.put(new Node(spec, true, false, null, null, 0, ""), List.of());
    }
    ToDoubleFunction<KnownNode> score =
        node ->
            node.free().free(Slots.CPU) == 0 ? Ranking.OUT : (double) node.free().free(Slots.CPU);
    Ranking ranking = new Ranking(nodes, score);

    for (int round = 0; round < 200; round++) {
      for (int changes = random.nextInt(round % 10 == 0 ? 400 : 5); changes > 0; changes--) {
        KnownNode node = nodes.at(random.nextInt(size));
        Seat seat = new Seat(node, slots.amounts(Resources.parse("cpu=1")), List.of());
        if (node.free().isIdle() || (seat.fits(node.free()) && random.nextBoolean())) {
          nodes.take(seat);
        } else {
          nodes.give(seat);
        }
      }
      List<KnownNode> visited = new ArrayList<>();
      ranking.visit(visited::add);

      assertThat(visited)
          .isEqualTo(
              nodes.all().stream()
                  .filter(node -> score.applyAsDouble(node) != Ranking.OUT)
                  .sorted(Comparator.comparingDouble(score))
                  .toList());
    }
  }
}
