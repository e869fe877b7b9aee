@import dev.candor.simulator.report.Report
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Report.JobWait job
@param String run
<p class="headline">
  @if(run != null)<span class="soft">${run}:</span>@endif
  @if(job == null)
    No job had to wait.
  @else
    <b>${Text.clip(job.label(), 60)}</b>, of ${Text.clip(job.user(), 40)} in ${Text.clip(job.queue(), 40)}, waited longest: <b>${Text.seconds(job.seconds())}</b> in all, most for @template.parts.tag(Badge.of(job.reason()))
  @endif
</p>
