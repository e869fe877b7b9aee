@import dev.candor.model.api.JobView
@import dev.candor.web.draw.Breakdown
@import dev.candor.web.draw.Meter
@import dev.candor.web.jobs.JobList
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.Use
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{JobView job = page.job(); JobView.Waiting waiting = job.waiting(); String address = Link.job(job.id());}
@template.parts.layout(visit = visit, title = "Job " + job.id() + " (" + job.name() + ")", section = "Jobs", live = !job.state().hasEnded(), body = @`
<header class="heading">
  <div>
    <h1><span class="id">Job ${job.id()}</span> ${job.name()} <span id="state">@template.parts.tag(Badge.of(job.state()))</span></h1>
    <p>Submitted @template.parts.time(job.submittedAt()) by <a href="${Link.user(job.user())}">${job.user()}</a> to <a href="${Link.queue(job.queue(), Link.clusterOf(job.id()))}">${job.queue()}</a> · ${Text.count(job.tasks().total(), "task")}${job.groups().size() > 1 ? " in" : job.tasks().total() > 1 ? ", each with" : " with"} ${JobList.request(job)}</p>
  </div>
  @template.jobs.actions(visit, page)
</header>
@for(String warning : job.warnings())<p class="notice bad">${warning}</p>@endfor
@if(!job.state().hasEnded())@template.jobs.failures(visit, page)@endif
@if(waiting != null)
  !{Badge reason = Badge.of(waiting.reason());}
  <section id="verdict" class="card verdict ${reason.tone().code()}">
    <h2>${reason.words()} @template.parts.tag(reason) <small>for ${Text.span(waiting.since(), null)}</small></h2>
    <p>@template.parts.prose(waiting.message(), Text.named(job))</p>
  </section>
@elseif(page.isStopping() || (job.state().hasEnded() && job.message() != null))
  <section id="verdict" class="card verdict ${Badge.of(job.state()).tone().code()}">
    <h2>${page.isStopping() ? "It is stopping" : Badge.of(job.state()).words()}</h2>
    @if(job.message() != null)<p>@template.parts.prose(job.message(), Text.named(job))</p>@endif
  </section>
@endif
@if(page.tasks().stopsBy() != null)
  <p id="stopping" class="notice wait">
    @for(var stop : page.tasks().stopping().entrySet())${Text.label(stop.getValue().words())} ${stop.getValue().size() == 1 ? "was" : "were"} told to stop (${stop.getKey().code()}). @endfor
    A task that ignores this is killed when its grace ends, @template.parts.time(page.tasks().stopsBy()) at the latest.
  </p>
@endif
@if(job.state().hasEnded())@template.jobs.failures(visit, page)@endif
@template.jobs.tasks(visit, page)
<div id="why-${page.situation()}" class="why" hx-get="${address}/why" hx-trigger="load, refresh" hx-swap="morph-children" data-live="${job.state().hasEnded() ? null : "true"}" data-keep>
  @if(waiting != null)
    <p class="card soft">Working out <a href="${address}/why">the forecast, and what would help</a>…</p>
  @endif
</div>
<div class="columns">
  !{Breakdown waits = Breakdown.ofWaits(job.waitedSeconds());}
  <section id="waited" class="card">
    <h2>Time spent waiting <small>${Text.seconds(waits.total())}</small></h2>
    @if(waits.parts().isEmpty())<p class="soft">It has not had to wait.</p>@else@template.parts.breakdown(waits)@endif
  </section>
  @if(!page.rows().isEmpty())
    <section id="use" class="card">
      <h2>Use against request @if(page.next() != null || visit.parameter("cursor") != null)<small>of the attempts listed</small>@endif</h2>
      @if(page.uses().isEmpty())<p class="soft">Nothing has been measured.</p>@endif
      @for(Use use : page.uses())
        !{Meter meter = use.meter();}
        <p class="use"><span><b>${meter.resource()}</b> ${Text.amount(meter.resource(), meter.used())} ${use.measure()}</span> <span class="soft">${meter.capacity() == 0 ? "none asked" : meter.percent() + " of " + Text.amount(meter.resource(), meter.capacity()) + " asked"}</span></p>
        @if(meter.capacity() > 0)@template.parts.meter(meter)@endif
      @endfor
    </section>
  @endif
</div>
@if(!page.rows().isEmpty())
  @template.jobs.attempts(visit, page)
@endif
@template.jobs.attempt(visit, page)
@template.jobs.definition(job)
`)
