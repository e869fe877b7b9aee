@import dev.candor.model.api.RoutingView
@import dev.candor.model.api.WhyView
@import dev.candor.model.attempt.Termination
@import dev.candor.model.job.JobState
@import dev.candor.web.draw.Breakdown
@import dev.candor.web.jobs.WhyPanel
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.time.Instant
@import java.util.Map
@import java.util.stream.Stream
@param Visit visit
@param WhyPanel page
!{WhyView why = page.why();}
<div class="columns">
  @if(why.reason() != null)
    <div>
      <section class="card">
        <h2>${why.state() == JobState.RUNNING ? "When its next task starts" : "When it starts"} @if(why.outlook() != null)<span class="tag sentence ${Badge.of(why.outlook()).tone().code()}" title="${why.outlook().code()}">${Badge.of(why.outlook()).words()}</span>@endif</h2>
        !{Instant expected = why.estimatedStart() != null ? why.estimatedStart() : why.startByLimits();}
        @if(expected != null)
          <p class="figure"><b>@template.parts.time(expected)</b> ${expected.equals(why.startByLimits()) ? "if every task runs to its time limit and nothing new arrives" : "by past run times"}</p>
        @endif
        <dl>
          @if(why.startByLimits() != null && !why.startByLimits().equals(expected))
            <dt>By time limits</dt><dd>@template.parts.time(why.startByLimits()), if nothing new arrives</dd>
          @endif
          @if(why.forecastMessage() != null)
            <dt>${expected == null ? "No forecast" : "Forecast"}</dt><dd>@template.parts.prose(why.forecastMessage(), page.named())</dd>
          @endif
          @if(why.position() != null)
            <dt>In line</dt><dd>${why.position() == 1 ? "first" : "number " + Text.number(why.position())} in its queue${page.ahead().isEmpty() ? "" : ", behind " + page.ahead()}</dd>
          @endif
          @for(WhyView.Obstacle next : why.obstacles())
            <dt>Then</dt><dd>@template.parts.tag(Badge.of(next.reason())) @template.parts.prose(next.message(), page.named())</dd>
          @endfor
          @for(String note : why.notes())
            <dt>Note</dt><dd>@template.parts.prose(note, page.named())</dd>
          @endfor
        </dl>
      </section>
      @if(!page.offers().isEmpty())
        <section class="card">
          <h2>What would help <small>each tried on a copy of the scheduler</small></h2>
          <ul class="entries remedies">
            @for(WhyPanel.Offer offer : page.offers())
              !{String words = Visit.formId(offer.fields().isEmpty() ? offer.remedy().message() : offer.fields().toString());}
              <li>
                <span id="${words}">@template.parts.prose(Text.sentence(offer.remedy().message()), page.named())</span>
                @if(!offer.fields().isEmpty())
                  @template.parts.form(visit = visit, action = Link.job(why.job()) + "/remedy", back = Link.job(why.job()), meaning = offer.fields().toString(), body = @`
                    @for(Map.Entry<String, String> field : offer.fields())
                      <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
                    @endfor
                    <button class="primary" aria-describedby="${words}">Apply</button>
                  `)
                @endif
                @if(offer.remedy().command() != null)<small><code>${offer.remedy().command()}</code></small>@endif
              </li>
            @endfor
          </ul>
        </section>
      @endif
      !{Breakdown nodes = Breakdown.ofCounts(why.nodes(), Badge::of);}
      @if(!nodes.parts().isEmpty())
        <section class="card">
          <h2>The nodes, as this job finds them <a href="${Link.to("/nodes").with("cluster", Link.clusterOf(why.job())).toString()}">Map</a></h2>
          @template.parts.breakdown(nodes)
        </section>
      @endif
    </div>
    <div>
      @if(!why.blockers().isEmpty())
        <section class="card blockers">
          <h2>In its way</h2>
          @template.parts.holders(page.nearest())
          @if(!page.further().isEmpty())<p>Room is also held by @template.parts.prose(Text.jobs(page.further()), page.further()).</p>@endif
          @if(!page.others().isEmpty())<p>It waits behind @template.parts.prose(Text.jobs(page.others()), page.others()).</p>@endif
        </section>
      @endif
    </div>
  @endif
</div>
<div class="columns">
  @if(!why.endings().isEmpty())
    <section class="card">
      <h2>How its attempts ended</h2>
      <ul class="entries">
        @for(WhyView.Ending ending : why.endings())
          <li>
            <span>@template.parts.tag(Badge.of(ending.termination())) ${Badge.of(ending.termination()).words()}</span>
            <span>${Text.count(ending.attempts(), "attempt")}</span>
            <small>On ${String.join(", ", ending.nodes())}${ending.nodeCount() > ending.nodes().size() ? " and " + (ending.nodeCount() - ending.nodes().size()) + " more" : ""}@if(ending.message() != null && ending.termination() != Termination.SUCCEEDED): @template.parts.prose(ending.message(), Stream.ofNullable(ending.forJob()).toList())@endif</small>
          </li>
        @endfor
        @for(WhyView.Verdicts alike : why.verdicts())
          <li>
            <span>${Text.label(alike.blame().words())}</span>
            <span>${Text.count(alike.attempts(), "attempt")}</span>
            <small>${alike.attempts() == 1 ? "" : "Of the latest: "}${alike.evidence()}</small>
          </li>
        @endfor
      </ul>
    </section>
  @endif
  @if(why.routing() != null)
    <section class="card">
      <h2>Routed to ${why.routing().cluster()} @if(why.routing().policy() != null)<small>by the policy ${why.routing().policy().code()}</small>@endif</h2>
      <p>${Text.sentence(why.routing().message())}</p>
      <dl>
        @for(RoutingView.Candidate candidate : why.routing().candidates())
          <dt>${candidate.cluster()}</dt><dd>${candidate.message()}</dd>
        @endfor
      </dl>
    </section>
  @endif
</div>
