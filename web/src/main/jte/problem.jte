@import dev.candor.model.api.Problem
@import dev.candor.web.words.Text
@param Problem problem
@param String back
@template.parts.shell(title = problem.title(), body = @`
<main class="alone">
  <a class="brand" href="/">@template.parts.brand()</a>
  <section class="card">
    <h1>${problem.title()} <span class="id">${problem.status()}</span></h1>
    <p role="alert">${Text.sentence(problem.detail())}</p>
    <p><a class="button" href="${back}">${back.equals("/") ? "Go to the overview" : "Go back"}</a></p>
  </section>
</main>
`)
