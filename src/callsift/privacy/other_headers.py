"""The roles of `metadata`, for whole headers in other languages."""

# ruff: noqa: RUF001 (other scripts are meant)

from callsift.core.fields import key

_HEADERS = {
    "prose": """betreff notiz notizen kommentar beschreibung objet commentaire asunto notas
        comentario descripción assunto observações oggetto onderwerp opmerking konu açıklama
        тема комментарий الموضوع ملاحظات נושא הערות موضوع توضیحات विषय 主题 标题 备注 件名 備考
        メモ 제목 메모""",
    "agent": """mitarbeiter bearbeiter berater conseiller agente asesor atendente operatore
        medewerker temsilci оператор сотрудник الموظف נציג کارشناس اپراتور एजेंट 客服 坐席
        客服姓名 担当者 担当者名 オペレーター 상담원 상담사""",
    "customer": """kunde kundenname kundennummer nomduclient cliente nombredelcliente
        nomedocliente nomecliente klant klantnaam klantnummer müşteri müşteriadı клиент
        имяклиента العميل اسمالعميل לקוח שםלקוח שםהלקוח مشتری ناممشتری ग्राहक ग्राहककानाम 客户
        客户姓名 客户名称 客户id 顧客名 顧客id お客様名 고객 고객명""",
    "[NAME]": """vorname nachname nom prénom nombre apellido apellidos nome sobrenome cognome
        naam voornaam achternaam adsoyad soyad isim имя фамилия фио الاسم שם שםמלא نام
        نامخانوادگی नाम 姓名 收件人 联系人 氏名 名前 お名前 フリガナ 이름 성명""",
    "[EMAIL]": """emailadresse courriel correo correoelectrónico emailadres eposta почта
        البريدالإلكتروني אימייל דואל ایمیل ईमेल 邮箱 电子邮件 メール メールアドレス 이메일""",
    "[PHONE]": """telefon telefonnummer rufnummer handynummer téléphone numérodetéléphone
        teléfono móvil telefone celular telefono cellulare telefoon telefoonnummer телефон
        номертелефона الهاتف رقمالهاتف الجوال رقمالجوال טלפון נייד تلفن موبایل फ़ोन मोबाइल 电话
        手机 手机号 手机号码 电话号码 联系电话 電話 電話番号 携帯番号 전화번호 연락처""",
    "[POSTCODE]": """plz postleitzahl codepostal códigopostal cep индекс מיקוד 邮编 郵便番号
        우편번호""",
    "[ADDRESS]": """adresse anschrift straße lieferadresse dirección endereço morada indirizzo adres
        адрес العنوان כתובת آدرس पता 地址 收货地址 住所 주소""",
    "[USERNAME]": """benutzername identifiant usuario usuário gebruikersnaam логин 用户名
        ユーザー名 아이디""",
    "[SECRET]": """passwort geburtsdatum motdepasse datedenaissance contraseña fechadenacimiento
        datadenascimento datadinascita geboortedatum doğumtarihi датарождения تاريخالميلاد תאריךלידה
        密码 生日 出生日期 生年月日 생년월일""",
    "[NUMBER]": """bestellnummer kontonummer numérodecommande númerodepedido dni cpf
        codicefiscale bsn номерзаказа رقمالطلب رقمالهوية תעודתזהות 订单号 身份证号 注文番号
        会員番号 주문번호""",
}
OTHER_ROLES = {key(it): role for role, names in _HEADERS.items() for it in names.split()}
