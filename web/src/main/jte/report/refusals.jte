@import dev.candor.simulator.report.Report
@import dev.candor.web.report.Play
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Text
@param ReportPage page
<%-- Few, so that the figures are still near. --%>
!{int shown = 5;}
<section class="card refusals bad">
  <h2>Refused</h2>
  <p>${Text.sentence(page.refusals())}</p>
  @for(Play play : page.plays())
    @if(!play.report().refused().isEmpty())
      @if(page.plays().size() > 1)<h3>${play.title()}: ${Text.count(play.report().refused().size(), "job")}</h3>@endif
      <dl class="causes">
        @for(Report.Refused job : play.report().refused().stream().limit(shown).toList())
          <dt>${Text.clip(job.label(), 60)}</dt><dd>${job.message()}</dd>
        @endfor
      </dl>
      @template.report.more(rows = play.report().refused().size(), shown = shown, inJson = page.replay() != null || play.equals(page.plays().getLast()))
    @endif
  @endfor
</section>
