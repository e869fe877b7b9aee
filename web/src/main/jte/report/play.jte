@import dev.candor.simulator.report.Report
@import dev.candor.web.draw.Breakdown
@import dev.candor.web.draw.Chart
@import dev.candor.web.report.Lane
@import dev.candor.web.report.Play
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Play play
!{Report report = play.report(); Breakdown waits = Breakdown.ofWaits(report.waitedSeconds());}
<div class="figures">
  @for(Chart chart : play.charts())
    <section class="card"><h2>${chart.title()}</h2>@template.parts.chart(chart, "0s", play.timeline().marks(1).getLast())</section>
  @endfor
</div>
<section class="card">
  <h2>The schedule <small>${play.lanes().size() < report.jobs() ? "the " + play.lanes().size() + " jobs that waited longest; " : ""}a thin line is waiting, and a bar is a run</small></h2>
  <div class="tall" role="region" aria-label="The schedule" tabindex="0"><table class="timeline">
    <thead><tr><th>Job</th>@template.parts.axis(play.timeline())<th>Attempts</th><th>Waited</th></tr></thead>
    @for(Lane lane : play.lanes())
      <tr>
        <td class="tight"><b>${Text.clip(lane.name(), 30)}</b> <span class="soft">${Text.clip(lane.owner(), 40)}</span></td>
        <td class="row">@template.parts.lane(lane.life(play.timeline()), lane.runs(play.timeline()))</td>
        <td class="tight">@template.parts.counts(lane.attempts())</td>
        <td class="tight soft">${lane.waits()}</td>
      </tr>
    @endfor
  </table></div>
</section>
<div class="columns">
  <section class="card">
    <h2>What jobs waited for <small>${Text.seconds(waits.total())} in all</small></h2>
    @if(waits.parts().isEmpty())<p class="soft">No job had to wait.</p>@else@template.parts.breakdown(waits)@endif
  </section>
  <section class="card">
    <h2>How attempts ended</h2>
    @if(report.terminations().isEmpty())<p class="soft">None has.</p>@else@template.parts.breakdown(Breakdown.ofCounts(report.terminations(), Badge::of))@endif
  </section>
</div>
<div class="columns">
  @template.report.waits("Queue", report.byQueue())
  @template.report.waits("Job size", report.bySize())
</div>
@if(!report.unfinished().isEmpty() || !report.refused().isEmpty())
  <section class="card">
    <h2>Left over <small>${Text.number(report.unfinished().size())} unfinished, ${Text.number(report.refused().size())} refused</small></h2>
    <dl>
      @for(Report.Refused job : report.refused().stream().limit(ReportPage.ROWS).toList())
        <dt>${job.job()}</dt><dd><span class="tag bad">refused</span> ${job.message()}</dd>
      @endfor
      @for(Report.Unfinished job : report.unfinished().stream().limit(ReportPage.ROWS).toList())
        <dt>${job.job()}</dt><dd>@template.parts.tag(badge = job.reason() == null ? Badge.of(job.state()) : Badge.of(job.reason())) ${job.message()}</dd>
      @endfor
    </dl>
  </section>
@endif
