@import dev.candor.model.job.WaitReason
@import dev.candor.simulator.replay.Comparison
@import dev.candor.simulator.replay.ReplayWords
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.util.List
@import java.util.Locale
@import java.util.Map
@param String side
@param List<Comparison.Waits> rows
<section class="card">
  <h2>Mean wait by ${side.toLowerCase(Locale.ROOT)} <small>the largest changes first</small></h2>
  <table>
    <thead><tr><th>${side}</th><th class="number">Jobs</th><th class="number">Present</th><th class="number">Proposed</th><th class="number">Change</th><th>Why</th></tr></thead>
    @for(Comparison.Waits row : rows.stream().limit(ReportPage.ROWS).toList())
      <tr>
        <th class="row" scope="row">${row.name()}</th>
        <td class="number" data-label="jobs">${Text.number(row.jobs())}</td>
        <td class="number" data-label="present">${Text.seconds(row.presentMeanWaitSeconds())}</td>
        <td class="number" data-label="proposed">${Text.seconds(row.proposedMeanWaitSeconds())}</td>
        <td class="number" data-label="change"><b>${ReplayWords.change(row)}</b></td>
        <td class="row list">
          @for(Map.Entry<WaitReason, Double> cause : row.causes().stream().limit(ReplayWords.MOST_CAUSES).toList())
            <span>@template.parts.tag(Badge.of(cause.getKey())) ${ReplayWords.signed(cause.getValue())}</span>
          @endfor
          @if(row.causes().size() > ReplayWords.MOST_CAUSES)<span class="soft">and ${row.causes().size() - ReplayWords.MOST_CAUSES} more</span>@endif
        </td>
      </tr>
    @endfor
  </table>
  @template.report.more(rows.size())
</section>
