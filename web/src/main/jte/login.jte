@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@param String complaint
@param String back
@param boolean provider
@template.parts.shell(title = "Log in", body = @`
<main class="alone">
  <p class="brand">@template.parts.brand()</p>
  <section class="card">
    <h1>Log in</h1>
    @if(!complaint.isEmpty())
      <p class="notice bad" role="alert">${Text.sentence(complaint)}</p>
    @endif
    @if(provider)
      <p><a class="button primary" href="${Link.to("/login/provider").with("back", back).toString()}">Sign in with your organization's account</a></p>
    @endif
    <p>${provider ? "Or use the link that this prints:" : "This prints a link that logs you in:"}</p>
    <pre><code>candor login</code></pre>
    <form class="login" method="post" action="/login">
      <input type="hidden" name="back" value="${back}">
      <label>Or paste your token<input type="password" name="token" required autocomplete="current-password"></label>
      <button class="${provider ? null : "primary"}">Log in</button>
    </form>
  </section>
</main>
`)
