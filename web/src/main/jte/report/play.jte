@import dev.candor.model.text.Words
@import dev.candor.simulator.report.Report
@import dev.candor.web.draw.Breakdown
@import dev.candor.web.draw.Chart
@import dev.candor.web.draw.Timeline
@import dev.candor.web.report.Lane
@import dev.candor.web.report.Play
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.util.Comparator
@param Play play
@param boolean withWaitsToStart
!{Report report = play.report(); Breakdown waits = Breakdown.ofWaits(report.waitedSeconds());}
<div class="figures${play.isDated() ? " dated" : ""}">
  @for(Chart chart : play.charts())
    <section class="card"><h2>${chart.title()}</h2>@template.parts.chart(chart, play.marks(1).getFirst(), play.marks(1).getLast())</section>
  @endfor
</div>
@if(!play.uncharted().isEmpty())<small>Not drawn: ${Words.list(play.uncharted(), ReportPage.ROWS)}.</small>@endif
<section class="card">
  <h2>The schedule <small>${play.lanes().size() < report.jobs() ? "The " + play.lanes().size() + " of " + Text.number(report.jobs()) + " jobs that waited longest" : "The longest wait first"}. A bar is a run, and the line below it is time with a task left to start.${play.isDated() ? " Times are in UTC." : ""}</small></h2>
  <small class="span">@for(String mark : play.marks(1))<span>${mark}</span>@endfor</small>
  <div class="tall" role="region" aria-label="The schedule" tabindex="0"><table class="timeline schedule">
    <thead><tr><th>Job</th><th>Waited</th><th class="axis" scope="col"><div>@for(String mark : play.marks(play.isDated() ? 2 : 4))<span>${mark}</span>@endfor</div></th><th>Attempts</th></tr></thead>
    @for(Lane lane : play.lanes())
      !{Breakdown waited = lane.waited();}
      <tr>
        <td class="tight"><b>${Text.clip(lane.label(), 40)}</b> <small>of ${Text.clip(lane.status().job().user() + " in " + lane.status().job().queue(), 40)}</small></td>
        <td class="tight" data-label="waited"><b>${Text.seconds(waited.total())}</b> @if(!waited.parts().isEmpty())<small>${waited.parts().size() > 1 ? "most " : ""}for ${waited.parts().getFirst().badge().code()}</small>@endif</td>
        <td class="row"><svg class="lane" aria-hidden="true">
          @for(Timeline.Bar bar : lane.runs(play.timeline()))
            <rect class="${bar.tone().code()}" x="${bar.x()}" width="${bar.width()}"><title>${bar.title()}</title></rect>
          @endfor
          @for(Timeline.Bar bar : lane.waits(play.timeline()))
            <rect class="waited" x="${bar.x()}" width="${bar.width()}"><title>${bar.title()}</title></rect>
          @endfor
        </svg></td>
        <td class="tight">@template.parts.counts(lane.attempts())@if(!lane.status().state().hasEnded()) <small>unfinished</small>@endif</td>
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
@if(withWaitsToStart && !report.byQueue().isEmpty())
  <div class="columns">
    @template.report.waits("Queue", report.byQueue().stream().sorted(Comparator.comparingDouble(Report.Waits::maxWaitSeconds).reversed()).toList())
    @template.report.waits("Job size", report.bySize())
  </div>
@endif
@if(!report.unfinished().isEmpty())
  <section class="card unfinished">
    <h2>Left over <small>${Text.number(report.unfinished().size())} unfinished</small></h2>
    <dl class="causes">
      @for(Report.Unfinished job : report.unfinished().stream().limit(ReportPage.ROWS).toList())
        <dt>${Text.clip(job.label(), 60)}</dt><dd>@template.parts.tag(badge = job.reason() == null ? Badge.of(job.state()) : Badge.of(job.reason())) ${job.message()}</dd>
      @endfor
    </dl>
    @template.report.more(rows = report.unfinished().size(), inJson = false)
  </section>
@endif
