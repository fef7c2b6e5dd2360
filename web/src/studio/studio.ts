import "./studio.css";

const token = new URLSearchParams(location.hash.slice(1)).get("token");
const answer = await fetch("/api/state", { headers: { Authorization: `Bearer ${token}` } });
document.body.textContent = JSON.stringify(await answer.json(), null, 2);
