@import dev.candor.simulator.replay.Fidelity
@import dev.candor.simulator.replay.ReplayReport
@import dev.candor.simulator.report.Report
@import dev.candor.web.report.Play
@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Text
@import java.util.stream.Stream
@param ReportPage page
@param String style
@param String policy
!{boolean two = page.plays().size() > 1; ReplayReport replay = page.replay();}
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
      <p>${Text.count(last.jobs(), "job")} and ${Text.count(last.attempts(), "attempt")}${last.skipped() == 0 ? "" : "; " + Text.count(last.skipped(), "row") + " with no run time or size skipped"}</p>
    @else
      <p>${Text.count(replay.jobs(), "job")}, from ${Text.exact(replay.since())} to ${Text.exact(replay.until())}</p>
    @endif
  </div></header>
  @if(replay != null)
    !{Fidelity check = replay.fidelity();}
    <p class="notice ${check.faithful() ? "good" : "wait"}">The mean wait was really ${Text.seconds(check.realMeanWaitSeconds())}, and is ${Text.seconds(check.replayedMeanWaitSeconds())} in a replay of what happened. ${check.faithful() ? "They agree." : "They differ by more than 5%, so take these figures as rough."}</p>
  @endif
  @if(two)
    <section class="card">
      <h2>The comparison</h2>
      <table class="comparison">
        <thead><tr><td></td>@for(Play play : page.plays())<th class="number">${play.title()}</th>@endfor<th class="number">Change</th></tr></thead>
        @for(ReportPage.Figure figure : page.figures())
          <tr>
            <th class="row" scope="row">${figure.name()}</th>
            @for(int side = 0; side < figure.values().size(); side++)
              <td class="number" data-label="${page.plays().get(side).title()}">${figure.values().get(side)}</td>
            @endfor
            <td class="number"><b>${figure.change()}</b></td>
          </tr>
        @endfor
      </table>
    </section>
  @else
    <section class="card">
      <dl class="totals">
        @for(ReportPage.Figure figure : page.figures())
          <div><dt>${figure.name()}</dt><dd>${figure.values().getFirst()}</dd></div>
        @endfor
      </dl>
    </section>
  @endif
  @if(replay != null && replay.comparison() != null)
    @template.report.changes("Queue", Stream.concat(Stream.of(replay.comparison().all()), replay.comparison().byQueue().stream()).toList())
    @template.report.changes("User", replay.comparison().byUser())
  @endif
  @for(Play play : page.plays())
    @if(two)<h2 class="group">${play.title()}</h2>@endif
    @template.report.play(play)
  @endfor
</main>
</body>
</html>
