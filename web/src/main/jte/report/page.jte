@import dev.candor.simulator.replay.Comparison
@import dev.candor.simulator.replay.ReplayReport
@import dev.candor.simulator.replay.ReplayWords
@import dev.candor.simulator.report.Report
@import dev.candor.web.report.Figure
@import dev.candor.web.report.Play
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Text
@import java.util.stream.Collectors
@param ReportPage page
@param String style
@param String policy
!{boolean two = page.plays().size() > 1; ReplayReport replay = page.replay(); Comparison comparison = page.comparison();}
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <title>${page.title()} · Candor</title>
  $unsafe{style}
</head>
<body>
<header class="top"><span class="brand">@template.parts.brand()</span></header>
@template.parts.textures()
<main>
  <header class="heading"><div>
    <h1>${page.title()}</h1>
    !{Report last = page.plays().getLast().report();}
    @if(replay == null)
      <p>${Text.count(last.jobs(), "job")}${two || last.jobs() == 0 ? "" : last.states().entrySet().stream().map(state -> Text.number(state.getValue()) + " " + state.getKey().code()).collect(Collectors.joining(", ", " (", ")"))} and ${Text.count(last.attempts(), "attempt")}${last.skipped() == 0 ? "" : "; " + Text.count(last.skipped(), "row") + " with no run time or size skipped"}</p>
    @else
      <p>${Text.count(replay.jobs(), "job")}, from <time>${Text.exact(replay.since())}</time> to <time>${Text.exact(replay.until())}</time></p>
    @endif
  </div></header>
  @if(page.refusals() != null)@template.report.refusals(page)@endif
  @for(String warning : page.warnings())
    <p class="notice wait">${Text.sentence(warning)}</p>
  @endfor
  @if(replay != null)
    <p class="notice ${replay.fidelity().faithful() ? "good" : "wait"}">${Text.sentence(ReplayWords.fidelity(replay.fidelity()))}</p>
  @endif
  @if(comparison == null)
    <section class="card">
      @for(Play play : page.plays())
        @template.report.longest(play.report().waitedLongest(), two ? play.title() : null)
      @endfor
    </section>
  @endif
  @if(two)
    <section class="card">
      <h2>The comparison@if(comparison != null) <small>a wait is all the time for which a job had a task left to start</small>@endif</h2>
      <table class="comparison">
        <thead><tr><td></td>@for(Play play : page.plays())<th class="number">${play.title()}</th>@endfor<th class="number">Change</th></tr></thead>
        @for(Figure figure : page.figures())
          <tr class="${figure.part() ? "part" : null}">
            <th class="row" scope="row">${figure.name()}</th>
            @for(int side = 0; side < figure.values().size(); side++)
              <td class="number" data-label="${page.plays().get(side).title()}">${figure.values().get(side)}</td>
            @endfor
            <td class="number">@if(!figure.change().isEmpty())<b>${figure.change()}</b>@endif</td>
          </tr>
        @endfor
      </table>
      @if(comparison != null && comparison.rightSized() != null)<p>${ReplayWords.rightSized(comparison.rightSized())}</p>@endif
    </section>
  @elseif(replay == null)
    <section class="card">
      <dl class="totals">
        @for(Figure figure : page.figures())
          <div><dt>${figure.name()}</dt><dd>${figure.values().getFirst()}</dd></div>
        @endfor
      </dl>
    </section>
  @endif
  @if(comparison != null)
    @template.report.changes("Queue", comparison.byQueue())
    @template.report.changes("User", comparison.byUser())
  @endif
  @for(Play play : page.plays())
    @if(two)<h2 class="group">${play.title()}@if(!play.report().refused().isEmpty()) <small>without the ${Text.count(play.report().refused().size(), "job")} that it refuses</small>@endif</h2>@endif
    @template.report.play(play = play, withWaitsToStart = replay == null)
  @endfor
</main>
</body>
</html>
