@import dev.candor.model.protocol.OutputStreamName
@import dev.candor.model.text.Coded
@import dev.candor.web.draw.Chart
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.UseCharts
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{UseCharts use = page.followed();}
@if(use != null)
  !{String attempt = "task " + use.task() + ", attempt " + use.attempt();}
  @if(!use.charts().isEmpty() || !visit.owns(page.job()))
    <section id="over-time" class="card">
      <h2>Use over time <small>${attempt}; the dashed line is its request</small></h2>
      @if(use.charts().isEmpty())<p class="soft">There are no samples of this attempt. They are kept for one that ran for ten seconds or more, on an agent that measures use.</p>@endif
      <div class="figures">
        @for(Chart chart : use.charts())
          <div><h3>${chart.title()} <small>${chart.summary()}</small></h3>@template.parts.chart(chart, "its start", "after " + Text.seconds(Math.ceil(use.seconds())))</div>
        @endfor
      </div>
    </section>
  @endif
  @if(visit.owns(page.job()))
    <%-- An update must not move what is being read, even to a later attempt. --%>
    <section id="output" class="card" data-keep>
      <h2>Output <small>${attempt}</small></h2>
      <div class="streams">
        @for(String stream : Coded.codes(OutputStreamName.class))
          <h3>${stream} <a href="${page.output(stream)}">As plain text</a></h3>
          <pre class="output" role="log" aria-label="${stream}" tabindex="0" data-source="${page.output(stream)}" data-ended="${page.followedHasEnded() ? "true" : null}"></pre>
          <small role="status"></small>
        @endfor
      </div>
    </section>
  @endif
@elseif(visit.parameter("task") != null)
  <p id="no-output" class="notice">Task ${visit.parameter("task")} ${visit.parameter("attempt") == null ? "has not run, or is not one of this job's" : "has no such attempt"}.</p>
@endif
