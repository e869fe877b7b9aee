package dev.candor.web.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import dev.candor.web.visit.Api;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static NodeView node(int number, NodeState state, int used, boolean reserved) {
    return node(number, state, used, reserved, null);
  }

  private static NodeView node(
      int number, NodeState state, int used, boolean reserved, String pool) {
    return new NodeView(
        "n" + number,
        state,
        Instant.EPOCH,
        "",
        "",
        new TreeMap<>(),
        pool,
        Resources.parse("cpu=100"),
        Resources.parse("cpu=" + used),
        used,
        reserved ? new NodeView.Reserved("1", Instant.EPOCH, Resources.parse("cpu=50")) : null,
        null,
        null,
        null,
        null,
        null,
        List.of(),
        null);
  }

  @Test
  void sliversOfUseAndOfRoomBothShow() {
    List<NodeView> nodes =
        List.of(
            node(0, NodeState.UP, 1, false),
            node(1, NodeState.UP, 99, false),
            node(2, NodeState.UP, 50, true),
            node(3, NodeState.DOWN, 0, false),
            node(4, NodeState.UP, 0, false));
    Block block = Block.cut(0, nodes, "cpu").getFirst();
    assertThat(block.held()).isEqualTo("M5 14v-1M15 14v-13M25 14v-7");
    assertThat(block.reserved()).isEqualTo("M25 0v7");
    assertThat(block.idle()).isEqualTo("M45 0v14");
    assertThat(block.unavailable()).isEqualTo("M35 0v14");
    assertThat(block.dots()).isEqualTo("M25 7h0");
    assertThat(block.marks()).startsWith("M32 3");
    assertThat(block.summary())
        .isEqualTo("150 held, 50 reserved, 100 scattered, 100 idle, 100 unavailable");
    assertThat(FreeRoom.of("cpu", nodes.subList(0, 4)))
        .extracting(FreeRoom::free, FreeRoom::largest)
        .containsExactly(100_000L, 99_000L);
  }

  @Test
  void nodesThatLackTheWantedResourceAreDrawnByAnother() {
    List<NodeView> nodes =
        IntStream.range(0, 250).mapToObj(i -> node(i, NodeState.UP, 1, false)).toList();
    NodeMap map = NodeMap.of(nodes, "gpu", null, null, List.of());
    assertThat(map.resource()).isEqualTo("cpu");
    assertThat(map.blocks().get("")).hasSize(3);
    assertThat(NodeMap.of(nodes, "gpu", "200", null, List.of()).groups().get("")).hasSize(50);
  }

  @Test
  void aBlockEndsWithItsPool() {
    List<NodeView> nodes =
        IntStream.range(0, 250)
            .mapToObj(i -> node(i, NodeState.UP, 1, false, i < 130 ? "a" : "b"))
            .toList();
    NodeMap map = NodeMap.of(nodes, null, null, null, List.of());
    assertThat(map.blocks().get("pool a"))
        .map(Block::label)
        .containsExactly("n0 – n99", "n100 – n129");
    assertThat(map.blocks().get("pool b")).map(Block::from).containsExactly(130, 230);
    assertThat(NodeMap.of(nodes, null, "100", null, List.of()).count()).isEqualTo(30);
    assertThat(NodeMap.of(nodes, null, "130", null, List.of()).count()).isEqualTo(100);
    assertThat(NodeMap.of(nodes, null, "250", null, List.of()).count()).isZero();
  }

  @Test
  void veryManyPoolsShareTheirBlocks() {
    List<NodeView> nodes =
        IntStream.range(0, 250).mapToObj(i -> node(i, NodeState.UP, 1, false, "p" + i)).toList();
    assertThat(NodeMap.of(nodes, null, null, null, List.of()).blocks().get("")).hasSize(3);
    assertThat(NodeMap.of(nodes, null, "100", null, List.of()).count()).isEqualTo(100);
  }

  @Test
  void theMostNodesThatAPageHoldsFitInItAtTheirWorst() {
    List<Block> blocks =
        Block.cut(
            0,
            IntStream.range(0, Api.MOST).mapToObj(i -> node(i, NodeState.DOWN, 99, true)).toList(),
            "cpu");
    assertThat(blocks).hasSize(100);
    assertThat(blocks.toString()).hasSizeLessThan(400_000);
  }
}
