package dev.candor.model.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7,3, 5 - 6 | 3,5-7",
        "0-10:4 | 0-8:4",
        "1-5,3-9 | 1-9",
        "0-4:2,1-5:2 | 0-5",
        "4-5:9 | 4"
      })
  void aListIsKeptInOrderAndWithoutRepeats(String typed, String kept) {
    assertThat(TaskList.parse(typed)).hasToString(kept);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "1,", "-1", "5-3", "1-4:0", "x", "10000000", "0-9999999:2,1-9999999:2"})
  void whatIsNoListIsRefused(String typed) {
    assertThatThrownBy(() -> TaskList.parse(typed))
        .isExactlyInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void itAnswersAsTheSetOfItsNumbersDoes() {
    Random dice = new Random(1);
    for (int round = 0; round < 500; round++) {
      TreeSet<Integer> set = new TreeSet<>();
      TreeSet<Integer> others = new TreeSet<>();
      TaskList list = draw(dice, set);
      assertThat(list.numbers().boxed()).containsExactlyElementsOf(set);
      assertThat(TaskList.parse(list.toString())).isEqualTo(list);
      for (int number = 0; number < 80; number++) {
        assertThat(list.contains(number)).isEqualTo(set.contains(number));
        assertThat(list.countBelow(number)).isEqualTo(set.headSet(number).size());
      }
      assertThat(IntStream.range(0, list.size()).mapToObj(list::get))
          .containsExactlyElementsOf(set);
      assertThat(list.firstLacking(draw(dice, others)))
          .isEqualTo(others.stream().mapToInt(n -> n).filter(n -> !set.contains(n)).findFirst());
    }
  }

  private static TaskList draw(Random dice, Set<Integer> numbers) {
    List<String> runs = new ArrayList<>();
    for (int left = 1 + dice.nextInt(4); left > 0; left--) {
      int first = dice.nextInt(40);
      int last = first + dice.nextInt(30);
      int step = 1 + dice.nextInt(3);
      IntStream.iterate(first, n -> n <= last, n -> n + step).forEach(numbers::add);
      runs.add(first + "-" + last + ":" + step);
    }
    return TaskList.parse(String.join(",", runs));
  }

  @Test
  void withoutAgreesWithAFilter() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      int odds = 2 + round % 5;
      TaskList own =
          round % 7 == 0
              ? TaskList.parse("0-30:3")
              : TaskList.of(IntStream.range(0, 30).filter(_ -> random.nextInt(odds) > 0));
      TaskList others =
          TaskList.of(IntStream.range(0, 30).filter(_ -> random.nextInt(5) < odds - 2));
      assertThat(own.without(others)).isEqualTo(own.filter(task -> !others.contains(task)));
    }
  }
}
