// A classic script, so that the saved theme is in force before the first paint.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
