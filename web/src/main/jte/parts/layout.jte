@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import gg.jte.Content
@import java.util.List
@import java.util.Locale
@param Visit visit
@param String title
@param String section
@param boolean live = true
@param Content body
@template.parts.shell(title = title, body = @`
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <a class="brand" href="/">@template.parts.brand()</a>
  <nav aria-label="Pages">
    @for(String name : List.of("Overview", "Jobs", "Queues", "Nodes", "Preemptions", "Waste", "Clusters"))
      @if(!name.equals("Clusters") || visit.api().isRouter())
        !{String path = name.equals("Overview") ? "/" : "/" + name.toLowerCase(Locale.ROOT);}
        <a href="${(name.equals("Clusters") ? Link.to("") : visit.passing("cluster")).at(path).toString()}" aria-current="${name.equals(section) ? "page" : null}">${name}</a>
      @endif
    @endfor
  </nav>
  <div class="session">
    <button id="pause" class="plain" type="button" title="Pause or resume the updates" hidden>Live</button>
    <span class="who" title="Role: ${visit.caller().role().code()}">${visit.caller().user()}</span>
    @if(!visit.guard().isEmpty())
      @template.parts.form(visit = visit, action = "/logout", body = @`<button class="plain">Log out</button>`)
    @endif
  </div>
</header>
<p id="trouble" class="notice bad" role="status" hidden></p>
@template.parts.textures()
<main id="main" tabindex="-1" hx-get="${visit.here().toString()}" hx-trigger="refresh" hx-select="main" hx-swap="morph" data-live="${live ? "true" : null}">
  @for(String absence : visit.api().missing())
    <p class="notice wait">This page is incomplete, because ${absence}.</p>
  @endfor
  @if(visit.parameter("cluster") != null && !visit.here().path().equals("/node"))
    <p class="notice">Only cluster <b>${visit.parameter("cluster")}</b> is shown. <a href="${visit.with("cluster", null)}">Show all</a></p>
  @endif
  ${body}
</main>
`)
