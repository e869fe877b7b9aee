@import dev.candor.web.draw.Chart
@param Chart chart
@param String from
@param String to
<figure class="chart ${chart.tone().code()}">
  <span class="scale">${chart.top()}</span>
  <svg viewBox="0 0 ${chart.steps()} 100" preserveAspectRatio="none" role="img" aria-label="${chart.title()} over time: ${chart.summary()}">
    <path class="area" d="${chart.area()}"/><path class="ceiling" d="${chart.ceiling()}"/><path class="line" d="${chart.line()}"/>
  </svg>
  <figcaption><span>${from}</span><span>${chart.summary()}</span><span>${to}</span></figcaption>
</figure>
