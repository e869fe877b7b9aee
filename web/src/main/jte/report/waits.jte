@import dev.candor.simulator.report.Report
@import dev.candor.web.words.Text
@import java.util.List
@import java.util.Locale
@param String side
@param List<Report.Waits> rows
<section class="card">
  <h2>Wait to start, by ${side.toLowerCase(Locale.ROOT)}</h2>
  <table>
    <thead><tr><th>${side}</th><th class="number">Started</th><th class="number">Mean</th><th class="number">Longest</th></tr></thead>
    @for(Report.Waits row : rows)
      <tr>
        <th class="row" scope="row">${row.name()}</th>
        <td class="number" data-label="started">${Text.number(row.jobs())}</td>
        <td class="number" data-label="mean">${Text.seconds(row.meanWaitSeconds())}</td>
        <td class="number" data-label="longest">${Text.seconds(row.maxWaitSeconds())}</td>
      </tr>
    @endfor
  </table>
</section>
