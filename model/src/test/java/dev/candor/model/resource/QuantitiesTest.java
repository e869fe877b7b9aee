package dev.candor.model.resource;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu=1                        | 1 CPU
          cpu=500m                     | 0.5 CPUs
          gpu=0                        | 0 GPUs
          gpu=4                        | 4 GPUs
          memory=16Gi                  | 16 GiB of memory
          memory=0                     | 0 B of memory
          fpga=1                       | 1 unit of fpga
          fpga=1000                    | 1000 units of fpga
          gpu=1,cpu=2,memory=4Gi       | 2 CPUs, 4 GiB of memory and 1 GPU
          example.com/licence=2,gpu=.5 | 0.5 GPUs and 2 units of example.com/licence
          """)
  void saysAmountsInWords(String typed, String words) {
    assertThat(Quantities.words(Resources.parse(typed))).isEqualTo(words);
  }

  @Test
  void saysThatNoResourcesAreNothing() {
    assertThat(Quantities.words(Resources.NONE)).isEqualTo("nothing");
  }
}
