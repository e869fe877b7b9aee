@import dev.candor.model.protocol.OutputStreamName
@import dev.candor.model.text.Coded
@import dev.candor.web.draw.Chart
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.ShownAttempt
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{ShownAttempt use = page.shown();}
@if(use != null)
  !{String attempt = "task " + use.task() + ", attempt " + use.attempt();}
  <section id="over-time" class="card" data-shown="task=${use.task()}&amp;attempt=${use.attempt()}">
    <h2>Use over time <small>${attempt}${use.charts().isEmpty() ? "" : "; the dashed line is its request, and a gap was not measured"}</small></h2>
    @if(use.charts().isEmpty())
      <p class="soft">${use.running() ? "Its node has reported no use so far." : "It was too short for a chart, or its node reported too little."}</p>
    @else
      <div class="figures">
        @for(Chart chart : use.charts())
          <div><h3>${chart.title()} <small>${chart.summary()}</small></h3>@template.parts.chart(chart, "its start", "after " + Text.seconds(Math.ceil(use.seconds())))</div>
        @endfor
      </div>
    @endif
  </section>
  @if(visit.owns(page.job()))
    <%-- An update must not move what is being read, even to a later attempt. --%>
    <section id="output" class="card" data-keep>
      <h2>Output <small>${attempt}</small></h2>
      <div class="streams">
        @for(String stream : Coded.codes(OutputStreamName.class))
          <h3>${stream} <a href="${page.output(stream)}">As plain text</a></h3>
          <pre class="output" role="log" aria-label="${stream}" tabindex="0" data-source="${page.output(stream)}" data-ended="${use.running() ? null : "true"}"></pre>
          <small role="status"></small>
        @endfor
      </div>
    </section>
  @endif
@elseif(page.whyNotShown() != null)
  <p id="no-attempt" class="notice">${Text.sentence(page.whyNotShown())}</p>
@endif
