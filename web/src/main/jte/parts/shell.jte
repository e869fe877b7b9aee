@import dev.candor.web.render.Assets
@import gg.jte.Content
@param String title
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"includeIndicatorStyles": false, "allowEval": false, "allowScriptTags": false, "disableInheritance": true, "attributesToSettle": [], "timeout": 30000}'>
  <title>${title} · Candor</title>
  <link rel="icon" href="${Assets.ICON.path()}">
  <link rel="stylesheet" href="${Assets.STYLE.path()}">
  <script src="${Assets.SCRIPT.path()}" defer></script>
</head>
<body hx-ext="morph">
${body}
</body>
</html>
