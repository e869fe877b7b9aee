package dev.candor.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RouteTest {
  @Test
  void aParameterThatIsSetAgainIsSentOnce() {
    ReportFilter filter = ReportFilter.ALL.queue("a&user=b?").user("ann").queue("lab").user(null);
    assertThat(filter.at("/v1/usage").text()).isEqualTo("/v1/usage?user=ann&queue=lab");
  }
}
